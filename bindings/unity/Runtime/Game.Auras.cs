namespace Aggro
{
    // Auras, pets, orders and picks.
    public sealed partial class Game
    {
        /// <summary>Puts an aura of the config on the holder, or adds a stack. With no time, it lasts for its own duration.</summary>
        public void Aura(long caster, long holder, string aura, double? seconds = null)
        {
            Check(Native.aggro_aura(Handle, caster, holder, First(aura), Number(seconds)));
        }

        /// <summary>Takes an aura off the holder, whoever cast it. For one that just ends, the holder can be the source.</summary>
        public void Dispel(long source, long holder, string aura) { Check(Native.aggro_dispel(Handle, source, holder, First(aura))); }

        /// <summary>The most stacks of an aura that the actor holds as of the last tick; 0 if it has none.</summary>
        public int Stacks(long holder, string aura)
        {
            int stacks;
            Check(Native.aggro_stacks(Handle, holder, First(aura), out stacks));
            return stacks;
        }

        /// <summary>As <see cref="Spawn"/>, for a pet or a totem. An enemy that it gains threat on then also lists its master.</summary>
        public void SpawnPet(long id, long master, string kind, double x, double y, double z, string name = null, string team = null, double? hp = null)
        {
            Check(Native.aggro_spawn_pet(Handle, id, Id(master), First(kind), x, z, y, Second(name), Native.Utf8(team, ref third), Number(hp)));
        }

        /// <summary>
        /// Has the owner attack a target whatever anyone's threat, in place of any earlier order. Null ends the order.
        /// With no time, it lasts until the target dies, leaves or is forgotten.
        /// </summary>
        public void OrderAttack(long owner, long? target, double? seconds = null)
        {
            Check(Native.aggro_order_attack(Handle, owner, Id(target), Number(seconds)));
        }

        /// <summary>Asks a pick of the config. The next tick answers with <see cref="CueKind.Picked"/> cues.</summary>
        public void Pick(long asker, string pick) { Check(Native.aggro_pick(Handle, asker, First(pick))); }
    }
}

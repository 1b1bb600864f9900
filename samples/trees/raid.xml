<?xml version="1.0" encoding="UTF-8"?>
<!-- Players who name no boss, for dragon.toml, brute.toml and jailer.toml. -->
<root BTCPP_format="4" main_tree_to_execute="protector">
  <include path="common.xml"/>

  <!-- Takes its stance, and taunts back an enemy that is on someone with no stance. -->
  <BehaviorTree ID="protector">
    <ReactiveFallback name="protector">
      <SubTree ID="reflexes" name="reflexes"/>
      <RunOnce name="stance"><Cast name="Stance" skill="stance" who="self"/></RunOnce>
      <Sequence name="rescue">
        <HasTarget who="target"/>
        <Inverter><HasAura who="target.target" aura="stance"/></Inverter>
        <Cast name="Rescue" skill="taunt"/>
      </Sequence>
      <SubTree ID="fight" name="fight"/>
    </ReactiveFallback>
  </BehaviorTree>

  <!-- Attacks, but never so hard that it takes the enemy from the tank. -->
  <BehaviorTree ID="striker">
    <ReactiveFallback name="striker">
      <SubTree ID="reflexes" name="reflexes"/>
      <ReactiveSequence name="hold back">
        <ThreatAbove percent="75"/>
        <Wait seconds="1"/>
      </ReactiveSequence>
      <SubTree ID="fight" name="fight"/>
    </ReactiveFallback>
  </BehaviorTree>

  <BehaviorTree ID="mender">
    <ReactiveFallback name="mender">
      <SubTree ID="reflexes" name="reflexes"/>
      <Sequence name="heal">
        <HpBelow who="weakest_ally" percent="90"/>
        <SkillReady skill="mend"/>
        <Cast name="Mend" skill="mend" who="weakest_ally"/>
      </Sequence>
      <Patrol/>
    </ReactiveFallback>
  </BehaviorTree>
</root>

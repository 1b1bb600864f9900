<?xml version="1.0" encoding="UTF-8"?>
<!-- The nodes that aggro adds to BehaviorTree.CPP's. Import this file as models in Groot2. -->
<root BTCPP_format="4">
  <TreeNodesModel>
    <!-- Another spelling of ReactiveFallback. -->
    <Control ID="Selector" owner="aggro"/>
    <!-- Draws one child when it starts, and runs that. -->
    <Control ID="RandomBranch" owner="aggro">
      <input_port name="weights" default="1">A whole number for each child, as in 3;1;1.</input_port>
    </Control>
    <!-- After its child has succeeded, fails for that long. -->
    <Decorator ID="Cooldown" owner="aggro">
      <input_port name="seconds">On the battle clock.</input_port>
    </Decorator>
    <!-- Rolls when it starts, and then runs its child or fails. -->
    <Decorator ID="Chance" owner="aggro">
      <input_port name="probability">From 0 to 1.</input_port>
      <input_port name="retry_after" default="0">After a bad roll, it fails for this many seconds without rolling.</input_port>
    </Decorator>
    <!-- The actor is dead. -->
    <Condition ID="IsDead" owner="aggro">
      <input_port name="who" default="self">self, target, master, weakest_ally, nearest_enemy, @pick, an actor's name, or any of those and .target</input_port>
    </Condition>
    <!-- The actor is flinching or under a control effect. -->
    <Condition ID="IsHit" owner="aggro">
      <input_port name="who" default="self">self, target, master, weakest_ally, nearest_enemy, @pick, an actor's name, or any of those and .target</input_port>
    </Condition>
    <!-- The actor has a target. -->
    <Condition ID="HasTarget" owner="aggro">
      <input_port name="who" default="self">self, target, master, weakest_ally, nearest_enemy, @pick, an actor's name, or any of those and .target</input_port>
    </Condition>
    <!-- The target is within range of the first skill. -->
    <Condition ID="InRange" owner="aggro"/>
    <!-- The actor is in the middle of a cast. -->
    <Condition ID="IsCasting" owner="aggro">
      <input_port name="who" default="self">self, target, master, weakest_ally, nearest_enemy, @pick, an actor's name, or any of those and .target</input_port>
      <input_port name="skill" default="">A skill's name; by default, any.</input_port>
    </Condition>
    <!-- The actor lives, with fewer hit points than that. -->
    <Condition ID="HpBelow" owner="aggro">
      <input_port name="who" default="self">self, target, master, weakest_ally, nearest_enemy, @pick, an actor's name, or any of those and .target</input_port>
      <input_port name="percent">Of full hit points, from 0 to 100.</input_port>
    </Condition>
    <!-- The actor is that near, or nearer. -->
    <Condition ID="Within" owner="aggro">
      <input_port name="who" default="target">self, target, master, weakest_ally, nearest_enemy, @pick, an actor's name, or any of those and .target</input_port>
      <input_port name="distance">Metres.</input_port>
    </Condition>
    <!-- One actor's target is the other. -->
    <Condition ID="IsTargeting" owner="aggro">
      <input_port name="who" default="target">self, target, master, weakest_ally, nearest_enemy, @pick, an actor's name, or any of those and .target</input_port>
      <input_port name="whom" default="self">self, target, master, weakest_ally, nearest_enemy, @pick, an actor's name, or any of those and .target</input_port>
    </Condition>
    <!-- The actor holds the aura, with that many stacks or more. -->
    <Condition ID="HasAura" owner="aggro">
      <input_port name="who" default="self">self, target, master, weakest_ally, nearest_enemy, @pick, an actor's name, or any of those and .target</input_port>
      <input_port name="aura">An aura's name.</input_port>
      <input_port name="stacks" default="1">The least number of stacks.</input_port>
    </Condition>
    <!-- The actor has more than that share of the threat that takes the target. The target itself has 100. -->
    <Condition ID="ThreatAbove" owner="aggro">
      <input_port name="who" default="self">self, target, master, weakest_ally, nearest_enemy, @pick, an actor's name, or any of those and .target</input_port>
      <input_port name="whom" default="target">The table's owner, named as for who.</input_port>
      <input_port name="percent">Of the threat that is needed to take the owner's target.</input_port>
    </Condition>
    <!-- The blackboard key holds that value. -->
    <Condition ID="KeyEquals" owner="aggro">
      <input_port name="key">A blackboard key.</input_port>
      <input_port name="value" default="true">true, false, a number or text.</input_port>
    </Condition>
    <!-- The blackboard key holds a greater number. -->
    <Condition ID="KeyAbove" owner="aggro">
      <input_port name="key">A blackboard key.</input_port>
      <input_port name="value">A number.</input_port>
    </Condition>
    <!-- The blackboard key holds a smaller number. -->
    <Condition ID="KeyBelow" owner="aggro">
      <input_port name="key">A blackboard key.</input_port>
      <input_port name="value">A number.</input_port>
    </Condition>
    <!-- The skill is off its cooldown. -->
    <Condition ID="SkillReady" owner="aggro">
      <input_port name="skill">A skill's name.</input_port>
    </Condition>
    <!-- Runs, and does nothing. -->
    <Action ID="Die" owner="aggro"/>
    <!-- Runs, and does nothing. -->
    <Action ID="Flinch" owner="aggro"/>
    <!-- Casts the first skill on the target whenever it is ready, and runs. -->
    <Action ID="Attack" owner="aggro"/>
    <!-- Walks straight at the actor, and runs. -->
    <Action ID="Chase" owner="aggro">
      <input_port name="who" default="target">self, target, master, weakest_ally, nearest_enemy, @pick, an actor's name, or any of those and .target</input_port>
    </Action>
    <!-- Walks the waypoints in a loop, or else home, and runs. -->
    <Action ID="Patrol" owner="aggro"/>
    <!-- Casts the skill on the actor, and succeeds when it lands. -->
    <Action ID="Cast" owner="aggro">
      <input_port name="skill">A skill's name.</input_port>
      <input_port name="who" default="target">self, target, master, weakest_ally, nearest_enemy, @pick, an actor's name, or any of those and .target</input_port>
    </Action>
    <!-- Walks away from the actor, and succeeds once that far. -->
    <Action ID="KeepDistance" owner="aggro">
      <input_port name="who" default="target">self, target, master, weakest_ally, nearest_enemy, @pick, an actor's name, or any of those and .target</input_port>
      <input_port name="distance">Metres.</input_port>
    </Action>
    <!-- Runs until the time is up, then succeeds. -->
    <Action ID="Wait" owner="aggro">
      <input_port name="seconds">On the battle clock.</input_port>
    </Action>
    <!-- Writes on the blackboard at the end of the tick, and succeeds. -->
    <Action ID="SetKey" owner="aggro">
      <input_port name="key">A blackboard key.</input_port>
      <input_port name="value" default="true">true, false, a number or text.</input_port>
    </Action>
    <!-- An action of the game's: returns the answer given for its name, else runs. -->
    <Action ID="Host" owner="aggro"/>
  </TreeNodesModel>
</root>

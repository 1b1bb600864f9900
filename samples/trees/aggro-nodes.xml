<?xml version="1.0" encoding="UTF-8"?>
<!-- The nodes that aggro adds to BehaviorTree.CPP's. Import this file as models in Groot2. -->
<root BTCPP_format="4">
  <TreeNodesModel>
    <!-- Another spelling of ReactiveFallback. -->
    <Control ID="Selector"/>
    <!-- The actor is dead. -->
    <Condition ID="IsDead">
      <input_port name="who" default="self">self, target, weakest_ally, nearest_enemy, an actor's name, or any of those and .target</input_port>
    </Condition>
    <!-- The actor is flinching or under a control effect. -->
    <Condition ID="IsHit">
      <input_port name="who" default="self">self, target, weakest_ally, nearest_enemy, an actor's name, or any of those and .target</input_port>
    </Condition>
    <!-- The actor has a target. -->
    <Condition ID="HasTarget">
      <input_port name="who" default="self">self, target, weakest_ally, nearest_enemy, an actor's name, or any of those and .target</input_port>
    </Condition>
    <!-- The target is within range of the first skill. -->
    <Condition ID="InRange"/>
    <!-- The actor is in the middle of a cast. -->
    <Condition ID="IsCasting">
      <input_port name="who" default="self">self, target, weakest_ally, nearest_enemy, an actor's name, or any of those and .target</input_port>
    </Condition>
    <!-- The actor lives, with fewer hit points than that. -->
    <Condition ID="HpBelow">
      <input_port name="who" default="self">self, target, weakest_ally, nearest_enemy, an actor's name, or any of those and .target</input_port>
      <input_port name="percent">Of full hit points, from 0 to 100.</input_port>
    </Condition>
    <!-- The actor is that near, or nearer. -->
    <Condition ID="Within">
      <input_port name="who" default="target">self, target, weakest_ally, nearest_enemy, an actor's name, or any of those and .target</input_port>
      <input_port name="distance">Metres.</input_port>
    </Condition>
    <!-- One actor's target is the other. -->
    <Condition ID="IsTargeting">
      <input_port name="who" default="target">self, target, weakest_ally, nearest_enemy, an actor's name, or any of those and .target</input_port>
      <input_port name="whom" default="self">self, target, weakest_ally, nearest_enemy, an actor's name, or any of those and .target</input_port>
    </Condition>
    <!-- The blackboard key holds that value. -->
    <Condition ID="KeyEquals">
      <input_port name="key">A blackboard key.</input_port>
      <input_port name="value" default="true">true, false, a number or text.</input_port>
    </Condition>
    <!-- The skill is off its cooldown. -->
    <Condition ID="SkillReady">
      <input_port name="skill">A skill's name.</input_port>
    </Condition>
    <!-- Runs, and does nothing. -->
    <Action ID="Die"/>
    <!-- Runs, and does nothing. -->
    <Action ID="Flinch"/>
    <!-- Casts the first skill on the target whenever it is ready, and runs. -->
    <Action ID="Attack"/>
    <!-- Walks straight at the actor, and runs. -->
    <Action ID="Chase">
      <input_port name="who" default="target">self, target, weakest_ally, nearest_enemy, an actor's name, or any of those and .target</input_port>
    </Action>
    <!-- Walks the waypoints in a loop, or else home, and runs. -->
    <Action ID="Patrol"/>
    <!-- Casts the skill on the actor, and succeeds when it lands. -->
    <Action ID="Cast">
      <input_port name="skill">A skill's name.</input_port>
      <input_port name="who" default="target">self, target, weakest_ally, nearest_enemy, an actor's name, or any of those and .target</input_port>
    </Action>
    <!-- Walks away from the actor, and succeeds once that far. -->
    <Action ID="KeepDistance">
      <input_port name="who" default="target">self, target, weakest_ally, nearest_enemy, an actor's name, or any of those and .target</input_port>
      <input_port name="distance">Metres.</input_port>
    </Action>
    <!-- Runs until the time is up, then succeeds. -->
    <Action ID="Wait">
      <input_port name="seconds">On the battle clock.</input_port>
    </Action>
    <!-- Writes on the blackboard at the end of the tick, and succeeds. -->
    <Action ID="SetKey">
      <input_port name="key">A blackboard key.</input_port>
      <input_port name="value" default="true">true, false, a number or text.</input_port>
    </Action>
    <!-- An action of the game's: returns the answer given for its name, else runs. -->
    <Action ID="Host"/>
  </TreeNodesModel>
</root>

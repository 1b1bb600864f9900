<?xml version="1.0" encoding="UTF-8"?>
<!-- Players who react to the fight, for boss.toml. -->
<root BTCPP_format="4" main_tree_to_execute="tank">
  <include path="common.xml"/>

  <BehaviorTree ID="tank">
    <ReactiveFallback name="tank">
      <SubTree ID="reflexes" name="reflexes"/>
      <!-- The boss is on someone who is not a tank. -->
      <Sequence name="rescue">
        <HasTarget who="Warden"/>
        <Inverter><IsTargeting who="Warden" whom="Knight"/></Inverter>
        <Inverter><IsTargeting who="Warden" whom="Paladin"/></Inverter>
        <Inverter><HpBelow percent="60"/></Inverter>
        <SkillReady skill="taunt"/>
        <Cast name="Rescue" skill="taunt" who="Warden"/>
      </Sequence>
      <!-- The other tank is in trouble, and this one is not. -->
      <Sequence name="swap">
        <HpBelow who="Warden.target" percent="50"/>
        <Inverter><HpBelow percent="80"/></Inverter>
        <SkillReady skill="taunt"/>
        <Cast name="Swap" skill="taunt" who="Warden"/>
      </Sequence>
      <!-- The tank that has the boss makes more threat than the one that waits. -->
      <Sequence name="hold">
        <IsTargeting who="Warden" whom="self"/>
        <Within who="Warden" distance="3"/>
        <SkillReady skill="shield_slam"/>
        <Cast name="Shield Slam" skill="shield_slam" who="Warden"/>
      </Sequence>
      <SubTree ID="fight" name="fight"/>
    </ReactiveFallback>
  </BehaviorTree>

  <BehaviorTree ID="healer">
    <ReactiveFallback name="healer">
      <SubTree ID="reflexes" name="reflexes"/>
      <Sequence name="heal">
        <HpBelow who="weakest_ally" percent="85"/>
        <SkillReady skill="mend"/>
        <Cast name="Mend" skill="mend" who="weakest_ally"/>
      </Sequence>
      <Patrol/>
    </ReactiveFallback>
  </BehaviorTree>

  <BehaviorTree ID="ranger">
    <ReactiveFallback name="ranger">
      <SubTree ID="reflexes" name="reflexes"/>
      <Sequence name="adds first">
        <SkillReady skill="shot"/>
        <Fallback>
          <Sequence>
            <Inverter><IsDead who="Wolf"/></Inverter>
            <Within who="Wolf" distance="25"/>
            <Cast name="Shoot Wolf" skill="shot" who="Wolf"/>
          </Sequence>
          <Sequence>
            <Inverter><IsDead who="Wolf 2"/></Inverter>
            <Within who="Wolf 2" distance="25"/>
            <Cast name="Shoot Wolf 2" skill="shot" who="Wolf 2"/>
          </Sequence>
        </Fallback>
      </Sequence>
      <SubTree ID="fight" name="fight"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>

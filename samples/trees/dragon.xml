<?xml version="1.0" encoding="UTF-8"?>
<!-- For dragon.toml. -->
<root BTCPP_format="4" main_tree_to_execute="dragon">
  <include path="raid.xml"/>

  <BehaviorTree ID="dragon">
    <ReactiveFallback name="dragon">
      <SubTree ID="reflexes" name="reflexes"/>
      <IfThenElse name="brood">
        <HpBelow percent="50"/>
        <RunOnce><Cast name="Shriek" skill="shriek"/></RunOnce>
      </IfThenElse>
      <Sequence name="knock away">
        <HpBelow percent="90"/>
        <InRange/>
        <Cast name="Wing Buffet" skill="wing_buffet"/>
      </Sequence>
      <Cast name="Fireball" skill="fireball" who="@bystander"/>
      <SubTree ID="fight" name="fight"/>
    </ReactiveFallback>
  </BehaviorTree>

  <!-- Shoots the whelps first. -->
  <BehaviorTree ID="archer">
    <ReactiveFallback name="archer">
      <SubTree ID="reflexes" name="reflexes"/>
      <WhileDoElse name="whelps first">
        <Within name="Any whelp" who="@whelp" distance="30"/>
        <ForceSuccess><Cast name="Shoot whelp" skill="shot" who="@whelp"/></ForceSuccess>
        <SubTree ID="striker" name="striker"/>
      </WhileDoElse>
    </ReactiveFallback>
  </BehaviorTree>
</root>

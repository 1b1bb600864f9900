<?xml version="1.0" encoding="UTF-8"?>
<!-- For brute.toml. -->
<root BTCPP_format="4" main_tree_to_execute="brute">
  <include path="raid.xml"/>

  <BehaviorTree ID="brute">
    <ReactiveFallback name="brute">
      <SubTree ID="reflexes" name="reflexes"/>
      <IfThenElse name="frenzy">
        <HpBelow percent="20"/>
        <RunOnce><Cast name="Frenzy" skill="frenzy" who="self"/></RunOnce>
      </IfThenElse>
      <!-- With nobody else in melee, the pick finds nobody and this fails. -->
      <Cast name="Hateful Strike" skill="hateful_strike" who="@hateful"/>
      <SubTree ID="fight" name="fight"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>

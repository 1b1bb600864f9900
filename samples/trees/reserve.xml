<?xml version="1.0" encoding="UTF-8"?>
<!-- A light tree for an actor that nobody sees: it keeps to its route, and starts no fight. -->
<root BTCPP_format="4">
  <include path="common.xml"/>

  <BehaviorTree ID="reserve">
    <ReactiveFallback name="reserve">
      <SubTree ID="reflexes" name="reflexes"/>
      <Patrol/>
    </ReactiveFallback>
  </BehaviorTree>
</root>

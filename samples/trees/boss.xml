<?xml version="1.0" encoding="UTF-8"?>
<!-- Three phases by hit points. The skill that opens a phase sets the key that marks it as begun. -->
<root BTCPP_format="4" main_tree_to_execute="boss">
  <include path="common.xml"/>

  <BehaviorTree ID="boss">
    <ReactiveFallback name="boss">
      <SubTree ID="reflexes" name="reflexes"/>
      <ReactiveSequence name="phase 3">
        <HpBelow percent="30"/>
        <ReactiveFallback>
          <Sequence name="forget">
            <Inverter><KeyEquals key="phase" value="3"/></Inverter>
            <Cast name="Roar" skill="roar" who="self"/>
          </Sequence>
          <Sequence name="quake">
            <SkillReady skill="quake"/>
            <Cast name="Quake" skill="quake" who="self"/>
          </Sequence>
          <SubTree ID="fight" name="fight"/>
        </ReactiveFallback>
      </ReactiveSequence>
      <ReactiveSequence name="phase 2">
        <HpBelow percent="65"/>
        <ReactiveFallback>
          <Sequence name="call adds">
            <Inverter><KeyEquals key="phase" value="2"/></Inverter>
            <Cast name="Howl" skill="howl" who="self"/>
          </Sequence>
          <SubTree ID="fight" name="fight"/>
        </ReactiveFallback>
      </ReactiveSequence>
      <ReactiveFallback name="phase 1">
        <Sequence name="brand">
          <InRange/>
          <HpBelow percent="92"/>
          <SkillReady skill="brand"/>
          <Cast name="Brand" skill="brand"/>
        </Sequence>
        <SubTree ID="fight" name="fight"/>
      </ReactiveFallback>
    </ReactiveFallback>
  </BehaviorTree>
</root>

<?xml version="1.0" encoding="UTF-8"?>
<!-- The guard, with two more branches for when its target comes close. -->
<root BTCPP_format="4">
  <BehaviorTree ID="mage">
    <ReactiveFallback name="mage">
      <ReactiveSequence name="dead">
        <IsDead/>
        <Die/>
      </ReactiveSequence>
      <ReactiveSequence name="hit">
        <IsHit/>
        <Flinch/>
      </ReactiveSequence>
      <Sequence name="escape">
        <HasTarget/>
        <Within distance="3"/>
        <SkillReady skill="blink"/>
        <Cast skill="blink"/>
      </Sequence>
      <!-- Only between casts: a mage that ran from a pursuer as fast as itself would never cast. -->
      <ReactiveSequence name="retreat">
        <HasTarget/>
        <Inverter><IsCasting/></Inverter>
        <Inverter><SkillReady skill="fireball"/></Inverter>
        <Sequence>
          <Within distance="6"/>
          <KeepDistance distance="10"/>
        </Sequence>
      </ReactiveSequence>
      <ReactiveSequence name="attack">
        <HasTarget/>
        <InRange/>
        <Attack/>
      </ReactiveSequence>
      <ReactiveSequence name="chase">
        <HasTarget/>
        <Chase/>
      </ReactiveSequence>
      <Patrol/>
    </ReactiveFallback>
  </BehaviorTree>
</root>

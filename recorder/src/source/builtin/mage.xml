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
        <!-- Running for a moment halts Attack, which drops its cast. -->
        <Wait seconds="0.1"/>
        <Cast name="Blink" skill="blink"/>
      </Sequence>
      <!-- Only between casts: a mage that ran from a pursuer as fast as itself would never cast. -->
      <Sequence name="retreat">
        <HasTarget/>
        <Within distance="6"/>
        <Inverter><IsCasting/></Inverter>
        <Timeout msec="1500"><KeepDistance distance="10"/></Timeout>
      </Sequence>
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

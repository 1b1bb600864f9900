<?xml version="1.0" encoding="UTF-8"?>
<!-- Patrols until it has a target, walks up to it and attacks. Death and hits come first. -->
<root BTCPP_format="4">
  <BehaviorTree ID="guard">
    <ReactiveFallback name="guard">
      <ReactiveSequence name="dead">
        <IsDead/>
        <Die/>
      </ReactiveSequence>
      <ReactiveSequence name="hit">
        <IsHit/>
        <Flinch/>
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

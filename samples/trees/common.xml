<?xml version="1.0" encoding="UTF-8"?>
<!-- Subtrees that the other files share. -->
<root BTCPP_format="4">
  <!-- Comes before anything else. It fails when there is nothing to react to. -->
  <BehaviorTree ID="reflexes">
    <ReactiveFallback name="death or hit">
      <ReactiveSequence name="dead">
        <IsDead/>
        <Die/>
      </ReactiveSequence>
      <ReactiveSequence name="hit">
        <IsHit/>
        <Flinch/>
      </ReactiveSequence>
    </ReactiveFallback>
  </BehaviorTree>

  <!-- Walks up to the target and attacks it, or else goes home. -->
  <BehaviorTree ID="fight">
    <ReactiveFallback name="close in">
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

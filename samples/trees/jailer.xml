<?xml version="1.0" encoding="UTF-8"?>
<!-- For jailer.toml. -->
<root BTCPP_format="4" main_tree_to_execute="jailer">
  <include path="raid.xml"/>

  <BehaviorTree ID="jailer">
    <ReactiveFallback name="jailer">
      <SubTree ID="reflexes" name="reflexes"/>
      <IfThenElse name="add">
        <HpBelow percent="60"/>
        <RunOnce><Cast name="Unchain" skill="unchain"/></RunOnce>
      </IfThenElse>
      <Cast name="Sunder" skill="sunder"/>
      <SubTree ID="fight" name="fight"/>
    </ReactiveFallback>
  </BehaviorTree>

  <!-- Runs at one player who is no tank, whoever hurts it. -->
  <BehaviorTree ID="ghoul">
    <ReactiveFallback name="ghoul">
      <SubTree ID="reflexes" name="reflexes"/>
      <RunOnce name="fixate"><Cast name="Hunger" skill="hunger" who="@prey"/></RunOnce>
      <SubTree ID="fight" name="fight"/>
    </ReactiveFallback>
  </BehaviorTree>

  <!-- Taunts when the other tank has three stacks, and its own have run out. -->
  <BehaviorTree ID="swapper">
    <ReactiveFallback name="swapper">
      <SubTree ID="reflexes" name="reflexes"/>
      <Sequence name="swap">
        <HasAura who="Jailer.target" aura="sundered" stacks="3"/>
        <Inverter><HasAura aura="sundered"/></Inverter>
        <Cast name="Swap" skill="taunt" who="Jailer"/>
      </Sequence>
      <SubTree ID="protector" name="protector"/>
    </ReactiveFallback>
  </BehaviorTree>

  <!-- Gives its first threat to a tank, and shoots the add first. -->
  <BehaviorTree ID="hunter">
    <ReactiveFallback name="hunter">
      <SubTree ID="reflexes" name="reflexes"/>
      <RunOnce name="pull">
        <RetryUntilSuccessful num_attempts="-1">
          <Cast name="Misdirect" skill="misdirect" who="@tank"/>
        </RetryUntilSuccessful>
      </RunOnce>
      <WhileDoElse name="add first">
        <HasTarget who="Ghoul"/>
        <ForceSuccess><Cast name="Shoot add" skill="shot" who="Ghoul"/></ForceSuccess>
        <SubTree ID="striker" name="striker"/>
      </WhileDoElse>
    </ReactiveFallback>
  </BehaviorTree>

  <!-- Bites whom its master fights, or else comes to heel. -->
  <BehaviorTree ID="pet">
    <ReactiveFallback name="pet">
      <SubTree ID="reflexes" name="reflexes"/>
      <WhileDoElse name="assist">
        <Within who="master.target" distance="2"/>
        <ForceSuccess><Cast name="Bite" skill="bite" who="master.target"/></ForceSuccess>
        <Chase who="master.target"/>
      </WhileDoElse>
      <Chase name="Heel" who="master"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>

property started { always(FixedGas.started); }
property can_poke { FixedGas.poke() must succeed if msg.value == 0; }

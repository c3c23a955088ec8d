property was_zero { always(INIT ==> prev(value) == 0); }
property was_itself { always(INIT ==> prev(value) == value && !CALLED); }
property always_rises { always(INIT || CALLED ==> value > prev(value)); }
property rises_by_a_step { always(value != prev(value) ==> value == prev(value) + STEP); }
property above_floor { always(value >= floor); }
property ordinary_floor { always(floor != 2**200 + 1); }
property founder_deployed { always(once(INIT && msg.sender == founder)); }
property deployed_free { always(INIT ==> msg.value == 0); }

"""One file a rule. Where two find the same cell, the earlier one here wins."""

from . import (
    bad_reducer,
    dropped_write,
    echoed_state,
    empty_does_not_clear,
    ignored_reducer,
    impure_reducer,
    lost_system_message,
    lost_update,
    message_not_merged,
    mutated_state,
    mutating_reducer,
    order_dependent,
    parallel_conflict,
    ran_twice,
    reducer_raised,
    repeated_system_message,
    replayed_input,
    surprising_start,
    unknown_key,
)

RULES = {
    rule.kind: rule
    for rule in (
        parallel_conflict.RULE,
        reducer_raised.RULE,
        bad_reducer.RULE,
        ignored_reducer.RULE,
        echoed_state.RULE,
        replayed_input.RULE,
        empty_does_not_clear.RULE,
        surprising_start.RULE,
        mutating_reducer.RULE,
        impure_reducer.RULE,
        mutated_state.RULE,
        unknown_key.RULE,
        dropped_write.RULE,
        message_not_merged.RULE,
        repeated_system_message.RULE,
        lost_system_message.RULE,
        ran_twice.RULE,
        lost_update.RULE,
        order_dependent.RULE,
    )
}

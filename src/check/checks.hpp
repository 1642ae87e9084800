#pragma once

#include "check/inspection.hpp"

namespace rabbitmq_graph {

// The built-in checks. The table in check.cpp gives each its id, and docs/check.md says what it finds.

// missing_objects.cpp
Findings missing_dead_letter_exchanges(Inspection& inspection);
Findings missing_alternate_exchanges(Inspection& inspection);
Findings missing_binding_ends(Inspection& inspection);
Findings missing_publish_targets(Inspection& inspection);
Findings missing_link_ends(Inspection& inspection);
Findings missing_described_objects(Inspection& inspection);

// refusals.cpp
Findings refused_declarations(Inspection& inspection);
Findings duplicate_declarations(Inspection& inspection);
bool is_refused(const Inspection& inspection, const Policy& policy, bool by_operator);

// ignored_settings.cpp
Findings ignored_settings(Inspection& inspection);

// dead_letter_losses.cpp
Findings lost_dead_letters(Inspection& inspection);
Findings partly_lost_dead_letters(Inspection& inspection);
Findings early_expiries(Inspection& inspection);
Findings drops_after_redelivery(Inspection& inspection);

// loops.cpp
Findings dead_letter_loops(Inspection& inspection);
Findings shovel_loops(Inspection& inspection);
Findings expiry_cycles(Inspection& inspection);

// retries.cpp
Findings duplicating_retries(Inspection& inspection);

// dead_ends.cpp
Findings dead_end_exchanges(Inspection& inspection);
Findings unroutable_keys(Inspection& inspection);
Findings dropping_alternates(Inspection& inspection);
Findings wildcards_in_direct_keys(Inspection& inspection);

// consumers.cpp
Findings unconsumed_queues(Inspection& inspection);
Findings unnamed_consumers(Inspection& inspection);

// policy_faults.cpp
Findings tied_policies(Inspection& inspection);
Findings shadowed_policies(Inspection& inspection);
Findings inapplicable_policies(Inspection& inspection);

// unused.cpp
Findings unused_queues(Inspection& inspection);
Findings unused_exchanges(Inspection& inspection);
Findings unused_bindings(Inspection& inspection);
Findings unused_policies(Inspection& inspection);
Findings unused_accounts(Inspection& inspection);

// backlog_findings.cpp
Findings backlogs_with_cause(Inspection& inspection, BacklogCause cause);

template <BacklogCause Kind>
Findings backlog_findings(Inspection& inspection) {
  return backlogs_with_cause(inspection, Kind);
}

}  // namespace rabbitmq_graph

package cipherbench.scopes;

import cipherbench.protocol.Task;

/** Where a case gets its algorithm. */
public interface Library {
  /** How a reason names it. */
  String title();

  Algorithm find(Task task);
}

/** XA branches and their heuristic outcomes, and the record of which remote requests have been committed. */
@NullMarked
package io.lanner.engine.transaction;

import org.jspecify.annotations.NullMarked;

/** Keeps selectors cheap for the lock: it bounds what they do under it, has workers do the rest, and indexes ids. */
@NullMarked
package io.lanner.engine.selection;

import org.jspecify.annotations.NullMarked;

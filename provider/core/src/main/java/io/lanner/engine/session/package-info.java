/** Serves sessions in their callers' threads, and keeps what each has open. A send and a receive both begin here. */
@NullMarked
package io.lanner.engine.session;

import org.jspecify.annotations.NullMarked;

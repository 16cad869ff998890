/** Turns a log's records into the items of an export and back, without starting a queue manager. */
@NullMarked
package io.lanner.engine.export;

import org.jspecify.annotations.NullMarked;

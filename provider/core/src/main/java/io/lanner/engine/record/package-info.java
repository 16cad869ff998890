/** The engine's records in the log, as plain values, with their bytes and their one parser. {@code docs/storage.md} draws each. */
@NullMarked
package io.lanner.engine.record;

import org.jspecify.annotations.NullMarked;

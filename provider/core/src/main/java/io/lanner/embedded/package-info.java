/** Puts an engine, a store and a clock together into a queue manager in this JVM. Not for applications. */
@NullMarked
package io.lanner.embedded;

import org.jspecify.annotations.NullMarked;

/** Runs each workload on each provider in a fresh JVM, in rounds, and reports the results. */
@NullMarked
package io.lanner.it.benchmark;

import org.jspecify.annotations.NullMarked;

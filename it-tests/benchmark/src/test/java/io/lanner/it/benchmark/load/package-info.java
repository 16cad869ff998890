/** The workloads, in nothing but standard JMS, and the checks of what they receive. */
@NullMarked
package io.lanner.it.benchmark.load;

import org.jspecify.annotations.NullMarked;

/** The workload that runs in WildFly, and the application that it deploys. */
@NullMarked
package io.lanner.it.benchmark.wildfly;

import org.jspecify.annotations.NullMarked;

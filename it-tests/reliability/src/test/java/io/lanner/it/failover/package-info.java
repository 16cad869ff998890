/** Three members in processes of their own, under load and faults, and the history of what their clients were told. */
@NullMarked
package io.lanner.it.failover;

import org.jspecify.annotations.NullMarked;

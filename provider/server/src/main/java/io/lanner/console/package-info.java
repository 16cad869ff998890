/** The web console, the metrics and the health check. */
@NullMarked
package io.lanner.console;

import org.jspecify.annotations.NullMarked;

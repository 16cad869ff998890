/** Kills a busy queue manager again and again, and audits what it had confirmed. */
@NullMarked
package io.lanner.it.kills;

import org.jspecify.annotations.NullMarked;

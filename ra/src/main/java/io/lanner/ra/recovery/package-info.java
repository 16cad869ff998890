/**
 * Keeps Payara's and GlassFish's decisions when their one recovery pass cannot reach the queue manager, and carries them out
 * later. Registers Lanner with TomEE's recovery. For the resource adapter, not for applications.
 */
@NullMarked
package io.lanner.ra.recovery;

import org.jspecify.annotations.NullMarked;

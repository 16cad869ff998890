/** The directory of public queues: keeping it, or asking and informing the peer that does. */
@NullMarked
package io.lanner.engine.directory;

import org.jspecify.annotations.NullMarked;

/** Moves messages through their queues: commits units of work, answers claims, delivers, retries, and drops what no one will receive. */
@NullMarked
package io.lanner.engine.delivery;

import org.jspecify.annotations.NullMarked;

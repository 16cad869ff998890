/**
 * One queue's state: its messages, their order, its readers, its message groups and its circuit breakers. Nothing here reads the log
 * or knows another queue, and the engine's lock guards all of it.
 */
@NullMarked
package io.lanner.engine.queue;

import org.jspecify.annotations.NullMarked;

/** What every part of the engine runs on: its one lock, its time, its identity, its ids and its log. */
@NullMarked
package io.lanner.engine.runtime;

import org.jspecify.annotations.NullMarked;

/** Divides the heap into pools, and gives each holder its share of one. All of it needs the engine's lock. */
@NullMarked
package io.lanner.engine.memory;

import org.jspecify.annotations.NullMarked;

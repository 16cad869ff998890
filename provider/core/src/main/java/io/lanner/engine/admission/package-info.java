/** Decides whether a queue takes a message, and keeps count of the room that messages hold from their send until they are gone. */
@NullMarked
package io.lanner.engine.admission;

import org.jspecify.annotations.NullMarked;

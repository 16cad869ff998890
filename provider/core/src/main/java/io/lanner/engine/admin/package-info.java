/** What administrators and operators do: declaring and deleting destinations, moving and browsing messages, and asking how things stand. */
@NullMarked
package io.lanner.engine.admin;

import org.jspecify.annotations.NullMarked;

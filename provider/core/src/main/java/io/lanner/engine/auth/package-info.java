/** Users, their passwords and their rights, and who is making a call. */
@NullMarked
package io.lanner.engine.auth;

import org.jspecify.annotations.NullMarked;

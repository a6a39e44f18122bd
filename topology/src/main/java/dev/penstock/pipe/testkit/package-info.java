/**
 * Runs pipelines in a unit test, with no broker. Testing {@code viaStream} also needs {@code
 * kafka-streams-test-utils} on the test class path.
 */
@NullMarked
package dev.penstock.pipe.testkit;

import org.jspecify.annotations.NullMarked;

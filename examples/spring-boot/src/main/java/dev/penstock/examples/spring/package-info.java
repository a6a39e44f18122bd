/** A Spring Boot application with a pipeline and an async step, as docs/spring-boot.md shows it. */
@NullMarked
package dev.penstock.examples.spring;

import org.jspecify.annotations.NullMarked;

/** The {@code penstock feeds} commands. */
@NullMarked
package dev.penstock.news.internal.commands;

import org.jspecify.annotations.NullMarked;

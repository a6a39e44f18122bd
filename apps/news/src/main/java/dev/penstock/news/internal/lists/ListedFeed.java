package dev.penstock.news.internal.lists;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/**
 * One feed of a list.
 *
 * @param line the line where its entry starts, from 1
 * @param url an http or https URL
 * @param topic a topic in the form that {@link TopicNames} gives
 * @param settings the entry's other settings, not yet checked
 */
public record ListedFeed(
    int line, String url, @Nullable String title, @Nullable String topic, ObjectNode settings) {}

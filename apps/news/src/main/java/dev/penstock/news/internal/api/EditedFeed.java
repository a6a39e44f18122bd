package dev.penstock.news.internal.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Set;

/**
 * The reply to adding or changing a feed, which is the feed's JSON with two more fields.
 *
 * @param created whether the feed is new
 * @param changes what the request changed in a feed that was already there
 */
record EditedFeed(@JsonUnwrapped FeedView feed, boolean created, List<SettingChange> changes) {
  static final Set<String> FIELDS = Set.of("created", "changes");
}

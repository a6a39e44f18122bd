package dev.penstock.examples.spring;

/** An order that has no price yet. */
record Order(String id, int quantity) {}

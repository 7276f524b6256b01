# An ordinary project: it knows nothing of passmill.
cmake_minimum_required(VERSION 3.16)
project(inventory C CXX)
add_executable(inventory main.cpp parts.cpp sums.c)

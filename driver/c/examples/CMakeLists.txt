cmake_minimum_required(VERSION 3.13)
project(embed C)

find_package(passmill 0.1 REQUIRED)

add_executable(embed embed.c)
target_link_libraries(embed passmill::passmill)

add_executable(embed-static embed.c)
target_link_libraries(embed-static passmill::static)

cmake_minimum_required(VERSION 4.4)
project(Pancake LANGUAGES CXX)

find_package(Coppice REQUIRED)
coppice_add_tools(SOURCES pancake.cpp CHECK pancake --size 2-7 -n 30)

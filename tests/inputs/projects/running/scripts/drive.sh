#!/bin/sh
"./$1" shell

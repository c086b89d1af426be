FROM gcr.io/oss-fuzz-base/base-builder:v1
COPY . $SRC/objcfuzz
WORKDIR $SRC/objcfuzz
COPY .clusterfuzzlite/build.sh $SRC/

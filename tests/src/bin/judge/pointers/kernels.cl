// Handles and built-ins, whose pointees say what they are.

typedef struct { float4 colour; int2 place; global float *weight; } Spot;

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void blend(read_only image2d_t a, read_only image3d_t b, sampler_t sampler,
                  write_only image2d_t out) {
  int2 place = (int2)(get_global_id(0), get_global_id(1));
  float4 first = read_imagef(a, nearest, place);
  float4 second = read_imagef(b, sampler, (float4)(0.5f) * get_image_width(a));
  write_imagef(out, place, mix(first, second, 0.25f));
}

kernel void layers(read_write image2d_t both, read_only image2d_array_t stack,
                   read_only image1d_buffer_t line, global const Spot *spots) {
  global const Spot *spot = spots + get_global_id(0);
  float4 sum = read_imagef(both, spot->place) + read_imagef(stack, (int4)(spot->place, 1, 0));
  write_imagef(both, spot->place, sum * spot->colour + convert_float4(read_imageui(line, 3)));
}

kernel void parts(global float *values, global int *exponents, global half *halves,
                  global float4 *wholes) {
  size_t i = get_global_id(0);
  float cosine;
  float4 four = vload4(i, values);
  four.x = sincos(four.y, &cosine) + frexp(four.z, exponents + i) + vload_half(i, halves + 3);
  vstore4(fract(four * cosine, wholes + i), i, values);
}

kernel void stage(global float4 *data, local float4 *tile, global atomic_int *done,
                  volatile global uint *largest) {
  event_t event = async_work_group_copy(tile, data + 16, 64, 0);
  wait_group_events(1, &event);
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = normalize(tile[63 - get_local_id(0)]);
  atomic_max(largest + 1, (uint)get_local_id(0));
  if (atomic_fetch_add(done, 1) == 0)
    printf("%v4hlf\n", tile[0]);
}

kernel void forward(read_only pipe int in, write_only pipe int out) {
  int packet;
  if (read_pipe(in, &packet) == 0)
    write_pipe(out, &packet);
}

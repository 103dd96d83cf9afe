#include "cli/shared_options.h"
#include "stages/filter.h"

int main(int argc, char** argv) {
  using namespace coppice;
  cli::Tool tool(
      "filter-stream",
      "Writes part of a stream, or merges its shards. --shard applies first, then the tests on each\n"
      "record, then --skip, then --first.",
      "  filter-stream --exclude test.pbz --first 1000 all.pbz > train.pbz\n"
      "  filter-stream --merge part*.pbz -o all.pbz\n"
      "  filter-stream --salvage run.pbz.partial | evaluate");
  stages::FilterOptions options;
  tool.add_inputs("Streams");
  tool.option("--first", cli::count(options.first), "Keep at most this many records (default: all)");
  tool.option("--skip", cli::count(options.skip), "Drop this many records first (default: 0)");
  tool.option("--status", cli::list(options.statuses, {"optimal", "solved", "unsolved", "unsolvable"}),
              "Keep results with exactly one of these statuses");
  tool.option(
      "--type",
      cli::list(options.types, {"instance", "solution", "episode", "tree", "checkpoint", "training_set"}),
      "Keep records of these types");
  tool.side_input("--exclude", options.exclude,
                  "Drop the instances that this stream holds, or this model was trained on");
  tool.option("--checkpoint", cli::checkpoint(options.checkpoint, ""),
              "Keep only this one of a model's checkpoints, without the optimiser's state");
  tool.flag("--merge", options.merge, "Put all the shards of one run back in order");
  tool.flag("--salvage", options.salvage,
            "Keep the whole records of a cut or interrupted stream, as a valid one");
  tool.add_mapping();
  return tool.write_stream(argc, argv, [&](stream::Job& job) { stages::filter_records(job, options); });
}

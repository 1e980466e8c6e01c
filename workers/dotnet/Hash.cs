// Hashes and HMAC.

using System.Security.Cryptography;

namespace Cipherbench;

// A reused IncrementalHash saves the look-up and the context that each static HashData pays for.
sealed class Hash(Job job) : Algorithm, IPiecewise
{
    const int MaxDigestBytes = 64;

    readonly HashAlgorithmName name =
        job is { NativeName: not "", Mode: "" or "hmac" } ? new(job.NativeName) : throw job.Unknown();

    IncrementalHash state = null!;
    Stream target = Stream.Null;

    public override string Api => $"IncrementalHash {state.AlgorithmName}";

    public override int OutputBytes(int inputBytes) => MaxDigestBytes;

    public override void SetUp() => state = Own(
        job.Mode == "hmac" ? IncrementalHash.CreateHMAC(name, job.Key) : IncrementalHash.CreateHash(name));

    public override int Process(uint number, ReadOnlySpan<byte> message, Span<byte> output)
    {
        state.AppendData(message);
        return state.GetHashAndReset(output);
    }

    public void Start(Stream output) => target = output;

    public void Update(byte[] bytes, int offset, int length) => state.AppendData(bytes, offset, length);

    public void End()
    {
        Span<byte> digest = stackalloc byte[MaxDigestBytes];
        target.Write(digest[..state.GetHashAndReset(digest)]);
    }
}
